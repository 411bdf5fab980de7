# Hive's jobs for GitLab CI. See docs/guides/ci.md.

hive-approve:
  stage: .pre
  image: alpine:3
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: manual
      allow_failure: true
  inherit:
    default: [tags]
  variables:
    GIT_STRATEGY: none
  script:
    - echo "HIVE_APPROVER=$GITLAB_USER_LOGIN" > hive-approval.env
  artifacts:
    reports:
      dotenv: hive-approval.env

hive:
  stage: test
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - npm install --global --install-links "${HIVE_PACKAGE:?Set HIVE_PACKAGE to the package or git URL of Hive}"
    - hive check --gitlab $HIVE_OPTIONS
  artifacts:
    when: always
    reports:
      junit: hive-report.xml
