# The configuration that compose.yaml applies. docs/configuration.md says what it can hold, for example:
#
#   queues:
#     push:
#       rate: {jobs: 5, per: 1s}
types: {}
queues: {}
sources: {}
