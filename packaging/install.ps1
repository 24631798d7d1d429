# Installs the sprag command for this user, and puts it on PATH.
# SPRAG_PREFIX chooses the place; the default is %LOCALAPPDATA%\Programs\sprag.

# In a block of its own, so that `irm | iex` leaves the caller's settings alone.
& {
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

# A release fills these in, so that each script installs exactly the file that was published with it.
$downloads = '@DOWNLOADS@'
$checksums = '@CHECKSUMS@'
if ($downloads.StartsWith('@')) { throw 'This is only the template. Take install.ps1 from a release.' }

# @ADD-TO-PATH@

$name = 'sprag-windows-x86_64.exe'
if ($checksums -notmatch "([0-9a-f]{64})  $name") { throw 'This release has no build for Windows.' }
$expected = $Matches[1]

$prefix = if ($env:SPRAG_PREFIX) { $env:SPRAG_PREFIX } else { Join-Path $env:LOCALAPPDATA 'Programs\sprag' }
$folder = [IO.Directory]::CreateDirectory((Join-Path $prefix 'bin')).FullName
$sprag = Join-Path $folder 'sprag.exe'
$fetched = Join-Path $folder "sprag-$([guid]::NewGuid()).tmp"
try {
    [Net.WebClient]::new().DownloadFile("$downloads/$name", $fetched)
    if ((Get-FileHash -LiteralPath $fetched -Algorithm SHA256).Hash -ne $expected) {
        throw 'The download is not the file that was published. Nothing was installed.'
    }
    # A running program cannot be overwritten, but it can be moved aside.
    if (Test-Path -LiteralPath $sprag) { [IO.File]::Move($sprag, "$fetched.old.tmp") }
    [IO.File]::Move($fetched, $sprag)
} finally {
    Get-ChildItem -LiteralPath $folder -Filter 'sprag-*.tmp' | Remove-Item -ErrorAction SilentlyContinue
}

Write-Host "Installed $sprag"
Add-ToPath $folder
Write-Host 'Open a new terminal to use it. For completions, run: sprag completions powershell >> $PROFILE'
}
