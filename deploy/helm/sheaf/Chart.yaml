apiVersion: v2
name: sheaf
description: A batching job service on your Kafka cluster, with worker pools that scale on deadlines
type: application
version: 0.2.0
appVersion: 0.2.0
