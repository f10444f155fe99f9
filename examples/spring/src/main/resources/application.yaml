spring:
  kafka.bootstrap-servers: localhost:9092
  datasource.url: jdbc:postgresql://localhost/follows
  sql.init:
    mode: always
    schema-locations: classpath:schema.sql, classpath:dev/sheaf/spring/outbox-postgresql.sql
sheaf:
  worker.concurrency: 8
  outbox.enabled: true
