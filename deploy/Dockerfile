# From the repository's root: docker build -f deploy/Dockerfile -t wingbeat .
FROM rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /source
COPY . .
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo build --release --locked -p wingbeat-server

FROM alpine:3.22
RUN adduser -D -H -u 10001 wingbeat && install -d -o wingbeat -g wingbeat -m 700 /data
COPY --from=build /source/target/release/wingbeat-server /usr/local/bin/
USER 10001:10001
ENV WINGBEAT_DATA=/data
WORKDIR /data
VOLUME /data
EXPOSE 7878
HEALTHCHECK --timeout=5s --start-period=10s CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:7878/healthz"]
ENTRYPOINT ["wingbeat-server"]
