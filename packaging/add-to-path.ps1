function Add-ToPath($Folder) {
    # Read unexpanded, so that entries such as %USERPROFILE% are written back as they were.
    $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $entries = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' -ne '')
    if ($entries -contains $Folder) { return }
    $key.SetValue('Path', ($entries + $Folder) -join ';', 'ExpandString')
    # Changing any variable this way tells Explorer to read them all again.
    [Environment]::SetEnvironmentVariable('SPRAG_PATH_CHANGED', [NullString]::Value, 'User')
}
