name: Hive check
description: Proves a pull request against its base, and finds tests that were skipped, removed or weakened
inputs:
  approval-label:
    description: Adding this label to the pull request approves the changed tests of its current commit
    default: tests-approved
  prove:
    description: With "true", demands a test that fails on the base and passes with the change
    default: "false"
  strict:
    description: With "true", fails on changed lines that the tests do not hold. By default as hive.yaml says
    default: ""
runs:
  using: composite
  steps:
    # The job's own Node.js builds and runs Hive. Installing another would also change the one that the checks use.
    - name: Build Hive
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node_modules/.bin/tsdown --no-dts
    # Both outputs share one pipe, so that the runner reads them in order. See src/interfaces/cli/views/github.ts.
    - name: Check the pull request
      shell: bash
      env:
        APPROVAL_LABEL: ${{ inputs.approval-label }}
        PROVE: ${{ inputs.prove }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--github --approval-label "$APPROVAL_LABEL")
        case "$PROVE" in
          true) flags+=(--prove) ;;
          false) ;;
          *) echo '::error::The input "prove" must be true or false.'; exit 2 ;;
        esac
        case "$STRICT" in
          true) flags+=(--strict) ;;
          false) flags+=(--no-strict) ;;
          '') ;;
          *) echo '::error::The input "strict" must be true or false.'; exit 2 ;;
        esac
        node "$GITHUB_ACTION_PATH/dist/hive.js" check "${flags[@]}" 2>&1
