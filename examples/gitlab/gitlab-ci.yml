# Fails a merge request that makes the code slower. Save this as .gitlab/tare.yml, and put into .gitlab-ci.yml:
#
#   include:
#     - local: .gitlab/tare.yml
#   workflow: # Without these rules, your other jobs stay out of the pipeline that decides on the merge.
#     rules:
#       - if: $CI_PIPELINE_SOURCE == "merge_request_event"
#       - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
#         when: never
#       - when: always

.tare:
  stage: test
  image: golang:1.26
  interruptible: true
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

# Hands tare to the other jobs, whose images then need only bash, git and the project's own tools.
tare-install:
  extends: .tare
  needs: []
  variables:
    # Your copy of tare, and a tag, branch or full commit ID of it.
    TARE_CI_URL: $CI_SERVER_URL/YOUR_GROUP/tare.git
    TARE_CI_REF: main
    # A fresh folder without the project's files. The strategy "empty" fails on runners whose hooks call git.
    GIT_STRATEGY: clone
    GIT_CHECKOUT: "false"
    GIT_SUBMODULE_STRATEGY: none
  script:
    - git init --quiet tare
    # git offers the job's token to this GitLab alone.
    - git -C tare config "credential.$CI_SERVER_URL.username" gitlab-ci-token
    - git -C tare config "credential.$CI_SERVER_URL.helper" '!f() { echo "password=$CI_JOB_TOKEN"; }; f'
    - git -C tare fetch --quiet --depth=1 "$TARE_CI_URL" "$TARE_CI_REF"
    - git -C tare checkout --quiet FETCH_HEAD
    - bash tare/gitlab/install.sh
  cache:
    key: tare-install
    paths: [.tare/installed]
  artifacts:
    paths: [.tare/bin]
    expire_in: 1 day

tare:
  extends: .tare
  needs: [tare-install]
  variables:
    # A merge request with this label accepts its slowdowns.
    TARE_CI_LABEL: slowdown accepted
    # Base may need any commit of a submodule, so those are cloned afresh and whole.
    GIT_STRATEGY: clone
    GIT_SUBMODULE_STRATEGY: recursive
    GIT_SUBMODULE_DEPTH: "0"
    GIT_SUBMODULE_FORCE_HTTPS: "true"
    # The image allows only its own Go, and a go.mod may ask for a newer one.
    GOTOOLCHAIN: auto
    # GitLab caches only what is in the project's folder. There, git and Go ignore .tare.
    GOCACHE: $CI_PROJECT_DIR/.tare/cache/go-build
    GOMODCACHE: $CI_PROJECT_DIR/.tare/cache/go-mod
  script:
    # Flags for tare ab may follow.
    - bash .tare/bin/job.sh measure
  cache:
    key:
      prefix: tare
      files: [go.sum]
    paths: [.tare/cache, .tare/costs.json]
    when: always
  artifacts:
    when: always
    paths: [.tare/report]
    reports:
      junit: .tare/report/tare.xml

# Posts the note, whatever the verdict, and cannot change it. Give the variable GITLAB_TOKEN the
# environment scope tare-note: then only this job gets it, which runs none of the project's code.
tare-note:
  extends: .tare
  needs: [tare, tare-install]
  when: always
  allow_failure: true
  environment:
    name: tare-note
    action: access
  variables:
    GIT_STRATEGY: clone
    GIT_CHECKOUT: "false"
    GIT_SUBMODULE_STRATEGY: none
  script:
    - bash .tare/bin/job.sh note
