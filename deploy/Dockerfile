# From the root of the checkout: docker build -f deploy/Dockerfile -t sheaf:0.2.0 .

# The package is the same on every platform, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -DskipTests -pl cli -am package \
 && mkdir /opt/sheaf \
 && tar -xzf cli/target/sheaf-*.tar.gz -C /opt/sheaf --strip-components=1 --no-same-owner

FROM eclipse-temurin:17-jre-noble
# tini reaps what a worker's commands leave behind; curl is for health checks.
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl tini \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 sheaf \
 && useradd --uid 10001 --gid sheaf --home-dir /var/lib/sheaf --no-create-home sheaf \
 && install -d -o sheaf -g sheaf /var/lib/sheaf \
 && ln -s /opt/sheaf/bin/sheaf /usr/local/bin/sheaf
COPY --from=build /opt/sheaf /opt/sheaf

# Half of the memory limit is heap. The rest is for RocksDB, or for a worker's commands.
ENV SHEAF_HEAP_PERCENT=50 \
    SHEAF_STATE_DIR=/var/lib/sheaf \
    SHEAF_HTTP_HOST=0.0.0.0 \
    SHEAF_METRICS_HOST=0.0.0.0

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/sheaf
EXPOSE 7890
ENTRYPOINT ["tini", "--", "sheaf"]
CMD ["serve"]
