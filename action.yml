name: tare
description: Says whether a change made the code slower, in a check and a comment.

inputs:
  command:
    description: ab measures, merge joins shards, comment posts a saved analysis, and history measures against base and keeps the run on a branch.
    default: ab
  args:
    description: More flags for the command. Quotes group words, and nothing is expanded.
  base:
    description: The branch, tag or full commit ID to compare with, in place of the event's own base.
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
    description: The token to comment with.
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
    description: passed, failed, inconclusive, or error if tare could not do its job. It is empty without an analysis.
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
    - id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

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

    - id: measure
      if: steps.base.outputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/measure.sh"
      env:
        PROGRAM: ${{ steps.build.outputs.program }}
        BASE_COMMIT: ${{ steps.base.outputs.base }}
        ACCEPTING_LABEL: ${{ contains(github.event.pull_request.labels.*.name, inputs.accept-label) && inputs.accept-label || '' }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_KEY: ${{ inputs.key }}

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

    # This also runs when the gate has failed. It alone gets the token.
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
