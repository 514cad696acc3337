# From the repository's root:
#   docker build -f deploy/image/Dockerfile --build-arg SERVICE=judge .
#   docker build -f deploy/image/Dockerfile --target sandbox .

FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
# All five at once, so that their images share this step.
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn -B -ntp -Pservices -Dmaven.test.skip=true -am \
    -pl scheduler-service,simulation-service,judge-service,gpu-queue-service,results-service package

FROM eclipse-temurin:25-jre AS java

# Debian, since Ubuntu's Chromium is a snap.
FROM debian:trixie-slim AS base
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp --no-create-home rehearse
COPY --from=java /opt/java/openjdk /opt/java/openjdk
ENV PATH=/opt/java/openjdk/bin:$PATH LANG=C.UTF-8 QUARKUS_HTTP_PORT=8080 JDK_JAVA_OPTIONS=-XX:MaxRAMPercentage=65
WORKDIR /app
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=5m CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:8080/q/health/ready"]
ENTRYPOINT ["tini", "-s", "--", "java", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError", "--enable-native-access=ALL-UNNAMED", "-jar", "/app/quarkus-run.jar"]

FROM base AS sandbox
# What suites may use beside the shell.
ARG TOOLS="chromium nodejs npm python3-venv"
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap git util-linux $TOOLS \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o rehearse -g rehearse /sandboxes
COPY --from=build /source/simulation-service/target/quarkus-app /app
# The memory beyond the heap is for the sandboxes.
ENV REHEARSE_SANDBOX_ENABLED=true REHEARSE_SANDBOX_FOLDER=/sandboxes JDK_JAVA_OPTIONS=-Xmx1g
USER 10001:10001

FROM base AS service
ARG SERVICE
COPY --from=build /source/${SERVICE}-service/target/quarkus-app /app
USER 10001:10001
