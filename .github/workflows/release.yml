name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  ready:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag and the address of the releases
        run: |
          version=$(node --input-type=module -e 'console.log((await import("./scripts/release/files.mjs")).version)')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml says $version."
            exit 1
          fi
          releases="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases"
          if ! grep -qiF "\"$releases/" tauri.conf.json; then
            echo "::error::This build would not update from here. Run: npm run release:keys -- $releases"
            exit 1
          fi

  test:
    needs: ready
    uses: ./.github/workflows/test.yml

  package:
    needs: ready
    strategy:
      matrix:
        # The oldest Ubuntu on offer, since a build runs only where glibc is as new as the builder's.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update --no-self-update stable
      - name: Install what the AppImage needs
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y patchelf xdg-utils
      - name: Import the Windows certificate, if there is one
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { return }
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate -FilePath $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "WINDOWS_CERTIFICATE_THUMBPRINT=$($imported.Thumbprint)" >> $env:GITHUB_ENV
      - run: npm run package
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.os }}
          path: target/packages
          if-no-files-found: error

  # Only this job sees the update key, and it compiles nothing.
  publish:
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      NPM_PACKAGE: ${{ vars.NPM_PACKAGE }}
    steps:
      - uses: actions/checkout@v5
        with:
          # By name, so that the tag keeps its message.
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - run: npm ci --ignore-scripts
      - uses: actions/download-artifact@v5
        with:
          path: target/packages
          merge-multiple: true
      - name: Sign, and write the manifest, the install scripts and the checksums
        env:
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
        run: |
          git tag --list --format='%(contents:subject)%0a%0a%(contents:body)' "$GITHUB_REF_NAME" > target/notes.md
          npm run release -- --notes target/notes.md --npm "$NPM_PACKAGE"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: >-
          gh release create "$GITHUB_REF_NAME" target/packages/* --verify-tag --prerelease="$PRERELEASE"
          --title "Sprag $GITHUB_REF_NAME" --notes-file target/notes.md
      - name: Publish to npm, the platforms first
        if: env.NPM_PACKAGE != ''
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_TAG: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          for file in ./target/npm/platforms/*.tgz ./target/npm/*.tgz; do
            npm publish "$file" --access public --tag "$NPM_TAG"
          done
