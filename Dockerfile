FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /image/sheaf ./cmd/sheaf \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
 && install -d -o 65532 -g 65532 -m 700 /image/data /image/tmp

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENV SHEAF_DATA=/data SHEAF_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/sheaf"]
CMD ["serve"]
