name: Sprag check
description: Audits a project's log, runs its gates, annotates their findings and writes a job summary.
branding:
  icon: check-circle
  color: green

inputs:
  config:
    description: The config file. By default, sprag.toml or else hyperfixer.config.json.
    default: ""
  max-cost:
    description: Run only the gates that cost at most this much.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  since:
    description: The commit that the log is held to. By default, the base of the pull request or push.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  approvers:
    description: The public keys to trust, one on each line. Keep them outside the repository, as in a variable.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      name: Identify Sprag's source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src-tauri -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: built
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/sprag/bin
        key: sprag-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build Sprag
      if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --force --path src-tauri/cli --root "$RUNNER_TEMP/sprag" --target-dir "$RUNNER_TEMP/sprag/target"

    # Saved before the gates run, so that a failing job keeps the build too.
    - if: steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/sprag/bin
        key: ${{ steps.built.outputs.cache-primary-key }}

    # Before the gates, which run the project's own code.
    - name: Audit the log
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SPRAG_SINCE: ${{ inputs.since }}
        SPRAG_APPROVERS: ${{ inputs.approvers }}
      run: |
        flags=()
        # A branch's first push has zeros for its base.
        if [[ "$SPRAG_SINCE" =~ [^0] ]]; then
          git cat-file -e "$SPRAG_SINCE^{commit}" || git fetch --quiet --no-tags origin "$SPRAG_SINCE" || true
          flags+=(--since "$SPRAG_SINCE")
          if [ ! -d .sprag/log ] && git cat-file -e "$SPRAG_SINCE:./.sprag/log" 2>/dev/null; then
            echo "::error::Sprag's log was deleted."
            exit 1
          fi
        fi
        if [ -n "$SPRAG_APPROVERS" ]; then
          printf '%s\n' "$SPRAG_APPROVERS" > "$RUNNER_TEMP/sprag/approvers"
          flags+=(--approvers "$RUNNER_TEMP/sprag/approvers")
        fi
        [ ! -d .sprag/log ] || "$RUNNER_TEMP/sprag/bin/sprag" audit ${flags[@]+"${flags[@]}"}

    - name: Run the gates
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SPRAG_CONFIG: ${{ inputs.config }}
        SPRAG_MAX_COST: ${{ inputs.max-cost }}
      # A cache that came with the checkout could be forged.
      run: |
        flags=(--github --no-cache)
        [ -z "$SPRAG_CONFIG" ] || flags+=(--config "$SPRAG_CONFIG")
        [ -z "$SPRAG_MAX_COST" ] || flags+=(--max-cost "$SPRAG_MAX_COST")
        "$RUNNER_TEMP/sprag/bin/sprag" check "${flags[@]}"
