name: Hive check
description: Proves a pull request against its base, and finds tests that were skipped, removed or weakened
inputs:
  approval-label:
    description: Adding this label to the pull request approves its changed tests, for as long as they stay the same
    default: tests-approved
  self-approval:
    description: With "true", the pull request's author may add that label. For those who work alone
    default: "false"
  token:
    description: Reads the label's history and the list of caches. It is kept from the checks' environment
    default: ${{ github.token }}
  prove:
    description: With "true", demands a test that fails on the base and passes with the change
    default: "false"
  strict:
    description: With "true", fails on changed lines that the tests do not hold. By default as hive.yaml says
    default: ""
runs:
  using: composite
  steps:
    - name: Name the caches
      id: keys
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/ci/cache-keys.mjs"
    - name: Restore Hive
      id: built
      if: steps.keys.outputs.build
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.keys.outputs.build }}
        path: ${{ runner.temp }}/hive
    # The job's own Node.js builds and runs Hive. Installing another would also change the one that the checks use.
    - name: Build Hive
      if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node_modules/.bin/tsdown --no-dts
        mkdir -p "$RUNNER_TEMP/hive"
        cp -R dist package.json package-lock.json "$RUNNER_TEMP/hive"
        cd "$RUNNER_TEMP/hive"
        npm ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
    # Only a push saves, so no cache holds what a pull request's code could write.
    - name: Save Hive
      if: github.event_name == 'push' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.keys.outputs.build }}
        path: ${{ runner.temp }}/hive
    - name: Restore the base's results
      if: github.event_name != 'push' && steps.keys.outputs.results
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.keys.outputs.results }}${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        restore-keys: ${{ steps.keys.outputs.results }}
        path: .git/hive/hive.db*
    # Both outputs share one pipe, so that the runner reads them in order. See src/interfaces/cli/views/github.ts.
    - name: Check the pull request
      shell: bash
      env:
        APPROVAL_LABEL: ${{ inputs.approval-label }}
        GITHUB_TOKEN: ${{ inputs.token }}
        SELF_APPROVAL: ${{ inputs.self-approval }}
        PROVE: ${{ inputs.prove }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--github --approval-label "$APPROVAL_LABEL")
        case "$PROVE" in
          true) flags+=(--prove) ;;
          false) ;;
          *) echo '::error::The input "prove" must be true or false.'; exit 2 ;;
        esac
        case "$SELF_APPROVAL" in
          true) flags+=(--self-approval) ;;
          false) ;;
          *) echo '::error::The input "self-approval" must be true or false.'; exit 2 ;;
        esac
        case "$STRICT" in
          true) flags+=(--strict) ;;
          false) flags+=(--no-strict) ;;
          '') ;;
          *) echo '::error::The input "strict" must be true or false.'; exit 2 ;;
        esac
        node "$RUNNER_TEMP/hive/dist/hive.js" check "${flags[@]}" 2>&1
    - name: Keep the pictures of changed pages
      if: github.event_name != 'push'
      uses: actions/upload-artifact@v4
      with:
        name: hive-pages
        path: ${{ runner.temp }}/hive-pages
        if-no-files-found: ignore
        overwrite: true
    - name: Save the base's results
      if: github.event_name == 'push'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.keys.outputs.results }}${{ github.sha }}
        path: .git/hive/hive.db*
