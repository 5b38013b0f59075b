name: tare
description: Says whether a change made the code slower, in a check and a comment.

inputs:
  command:
    description: ab measures, merge joins shards, comment posts a saved analysis, and history measures against base and keeps the run on a branch.
    default: ab
  args:
    description: More flags for the command. Quotes group words, and nothing is expanded.
  base:
    description: |
      The branch, tag or full commit ID to compare the checkout with. The default follows the event:
      - A pull request has its target as GitHub merged it, or the merge base if its own head is checked out.
      - A merge group has the target with the pull requests that are ahead in the queue.
      - A push has the branch as it was before. If that commit is gone, it has the parent commit.
      - A schedule has the last commit that is older than since. Shards start at different times, so give them a base.
      - A first or forced push of another branch than the default one has the merge base with that, as has any other
        event. If that is the checkout itself, it has the parent commit.
      Without an earlier commit or a changed file, the action measures nothing and passes.
  since:
    description: How far back a scheduled run looks for its base.
    default: 24 hours
  accept-label:
    description: The label with which a pull request accepts its slowdowns.
    default: slowdown accepted
  shard:
    description: I/N measures one part of N, and leaves the gate and the comment to merge.
  files:
    description: For merge and comment, a folder that holds the JSON files and no others.
  key:
    description: Names the comment and the output files. Each key has its own.
    default: tare
  comment:
    description: false writes no comment and no job summary.
    default: "true"
  token:
    description: The token to read labels and to comment with.
    default: ${{ github.token }}
  author:
    description: The login that the token comments as, if it is an app's of your own.
  runner:
    description: For history, the class of the machine. The default is its kind, system and architecture.
  history-branch:
    description: For history, the branch that holds the runs.
    default: tare-history
  changes-args:
    description: For history, more flags for tare history changes.
  cache:
    description: false keeps tare's binary, its linker and the remembered costs out of GitHub's cache.
    default: "true"
  working-directory:
    description: Where to run tare.
    default: .

outputs:
  base:
    description: The commit that was compared with. It is empty if there was nothing to measure.
    value: ${{ steps.base.outputs.base }}
  analysis:
    description: The path of the analysis, if there is one.
    value: ${{ steps.measure.outputs.analysis }}
  outcome:
    description: >-
      passed, failed, inconclusive, or error if tare could not do its job. It is empty without an analysis,
      and stays inconclusive when --fail-on worse,failed lets such a run pass.
    value: ${{ steps.measure.outputs.outcome }}
  bound:
    description: The worst slowdown that is not ruled out, as a fraction. It is empty if that is unknown.
    value: ${{ steps.measure.outputs.bound }}
  dashboard:
    description: For history, the folder of the dashboard.
    value: ${{ steps.history.outputs.dashboard }}

# Values reach the scripts only as variables, so none is ever read as shell code.
runs:
  using: composite
  steps:
    - id: release
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/release.sh"

    # The caches only save time, so none of their steps may fail the check.
    - id: cached-program
      if: inputs.cache != 'false' && steps.release.outputs.found == 'false'
      continue-on-error: true
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/tare-program
        key: tare-program-${{ steps.release.outputs.key }}

    - id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    # This comes before any of the change's code runs.
    - if: >-
        steps.release.outputs.may-save == 'true' && steps.cached-program.outcome == 'success' &&
        steps.cached-program.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/tare-program
        key: tare-program-${{ steps.release.outputs.key }}

    - id: base
      if: inputs.command != 'comment'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/base.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SINCE: ${{ inputs.since }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        PUSH_FORCED: ${{ github.event.forced }}

    # A shard leaves accepting to the merge.
    - id: label
      if: steps.base.outputs.base != '' && inputs.shard == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/label.sh"
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        PULL_NUMBER: ${{ github.event.pull_request.number }}
        EVENT_HAS_LABEL: ${{ contains(github.event.pull_request.labels.*.name, inputs.accept-label) }}
        INPUT_LABEL: ${{ inputs.accept-label }}

    - id: before
      if: inputs.cache != 'false' && steps.base.outputs.base != '' && inputs.command != 'merge'
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/caches.sh"
      env:
        PROGRAM_KEY: ${{ steps.release.outputs.key }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_SHARD: ${{ inputs.shard }}

    - id: cached-linker
      if: steps.before.outputs.linker-path != ''
      continue-on-error: true
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.before.outputs.linker-path }}
        key: ${{ steps.before.outputs.linker-prefix }}
        restore-keys: ${{ steps.before.outputs.linker-prefix }}

    - id: cached-costs
      if: steps.before.outputs.costs-path != ''
      continue-on-error: true
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.before.outputs.costs-path }}
        key: ${{ steps.before.outputs.costs-prefix }}
        restore-keys: |
          ${{ steps.before.outputs.costs-prefix }}
          ${{ steps.before.outputs.costs-family }}

    - id: measure
      if: steps.base.outputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/measure.sh"
      env:
        PROGRAM: ${{ steps.build.outputs.program }}
        BASE_COMMIT: ${{ steps.base.outputs.base }}
        ACCEPTING_LABEL: ${{ steps.label.outputs.label }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_KEY: ${{ inputs.key }}

    # These also run when the gate has failed, since another push is likely to follow.
    - id: after
      if: ${{ !cancelled() && steps.before.outcome == 'success' && steps.release.outputs.may-save == 'true' }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/caches.sh"
      env:
        PROGRAM_KEY: ${{ steps.release.outputs.key }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_SHARD: ${{ inputs.shard }}

    - if: >-
        !cancelled() && steps.after.outputs.linker-key != '' &&
        steps.after.outputs.linker-key != steps.cached-linker.outputs.cache-matched-key
      continue-on-error: true
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.after.outputs.linker-path }}
        key: ${{ steps.after.outputs.linker-key }}

    - if: >-
        !cancelled() && steps.after.outputs.costs-key != '' &&
        steps.after.outputs.costs-key != steps.cached-costs.outputs.cache-matched-key
      continue-on-error: true
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.after.outputs.costs-path }}
        key: ${{ steps.after.outputs.costs-key }}

    - id: history
      if: inputs.command == 'history' && steps.measure.outputs.analysis != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/history.sh"
      env:
        PROGRAM: ${{ steps.build.outputs.program }}
        ANALYSIS: ${{ steps.measure.outputs.analysis }}
        INPUT_BRANCH: ${{ inputs.history-branch }}
        INPUT_RUNNER: ${{ inputs.runner }}
        INPUT_ARGS: ${{ inputs.changes-args }}

    # This also runs when the gate has failed. No step that runs the change's code gets the token.
    - if: >-
        !cancelled() && steps.build.outcome == 'success' && inputs.comment != 'false' && inputs.shard == '' &&
        (inputs.command == 'comment' || steps.measure.outputs.analysis != '')
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"
      env:
        PROGRAM: ${{ steps.build.outputs.program }}
        ANALYSIS: ${{ steps.measure.outputs.analysis }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_AUTHOR: ${{ inputs.author }}
