# After changing stage.proto, run `buf generate` in this folder.
version: v2
plugins:
  - local: protoc-gen-go
    out: ../internal/wire
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: ../internal/wire
    opt: paths=source_relative
