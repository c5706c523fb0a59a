# From the root of the repository: docker build -f deploy/Dockerfile -t puzzled:0.1.0 .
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
EXPOSE 50051 9464
ENTRYPOINT ["puzzled"]
