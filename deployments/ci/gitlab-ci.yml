# Add to .gitlab-ci.yml. Set the CI/CD variable PACKAGE to what pip should install:
# the URL of a wheel, or git+URL@COMMIT of your checkout.
repojudge:
  image: python:3.12.7-bookworm
  timeout: 20m
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"  # the baseline needs history
    REPOJUDGE_POLICY_REF: $CI_MERGE_REQUEST_DIFF_BASE_SHA
  script:
    - pip install "$PACKAGE"
    # Fails on new findings only, and by the target branch's policy.
    - >-
      repojudge evaluate . --baseline "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --format junit --output repojudge.xml
      --format html --output repojudge.html
  artifacts:
    when: always
    paths: [repojudge.html]
    reports:
      junit: repojudge.xml
