# Unroll loops and remove interpreters, prove the result, and write it as Go.
pipeline "r1" {
  stage "specialize" {
    run = "r1.specialize"
    inputs = {
      source      = input.source
      declaration = input.declaration
    }
  }

  stage "prove" {
    run = "equiv.check"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.specialize.residual
      witness     = stage.specialize.witness
    }
  }

  stage "emit" {
    run = "gogen.emit"
    inputs = {
      program = stage.specialize.residual
      names   = input.names
    }
  }

  publish = {
    "source.core"   = input.source
    "declaration"   = input.declaration
    "residual.core" = stage.specialize.residual
    "equiv.witness" = stage.specialize.witness
    "names"         = input.names
    "go"            = { "residual.go" = stage.emit.go }
  }
}
