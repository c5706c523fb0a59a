# From the root of the repository: docker build -f deploy/Dockerfile -t puzzled:0.1.0 .
# It starts only with a token, or with --allow-anonymous after the image's name:
#   docker run -p 50051:50051 -v "$PWD/token:/token:ro" puzzled:0.1.0 --token-file /token
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# `puzzle --server https://...` checks a daemon's certificate against these.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/target/release/puzzled /source/target/release/puzzle /usr/local/bin/
USER 65532:65532
ENV PUZZLED_LISTEN=0.0.0.0:50051 PUZZLED_METRICS=0.0.0.0:9464 PUZZLED_LOG_FORMAT=json
# `docker stop` kills after 10 s, and the last statuses and log lines may take 3 s after the drain.
ENV PUZZLED_DRAIN_TIME=6
EXPOSE 50051 9464
ENTRYPOINT ["puzzled"]
