# R0 with C1, which only substitutes scalars. R0-D cannot admit that, so a proof does.
pipeline "r0-basic" {
  stage "certify" {
    run = "b0.certify"
    inputs = {
      source  = input.source
      request = input.b0_request
    }
  }

  stage "admit" {
    run = "r0a.admit"
    inputs = {
      source      = input.source
      b0_request  = input.b0_request
      certificate = stage.certify.certificate
      declaration = input.declaration
    }
  }

  stage "evaluate" {
    run = "r0b.evaluate"
    inputs = {
      source      = input.source
      b0_request  = input.b0_request
      certificate = stage.certify.certificate
      r0_request  = stage.admit.request
    }
  }

  stage "substitute" {
    run = "r0c.substitute"
    inputs = {
      source      = input.source
      b0_request  = input.b0_request
      certificate = stage.certify.certificate
      r0_request  = stage.admit.request
      record      = stage.evaluate.record
    }
  }

  stage "derive" {
    run = "equiv.derive"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.substitute.residual
    }
  }

  stage "prove" {
    run = "equiv.check"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.substitute.residual
      witness     = stage.derive.witness
    }
  }

  publish = {
    "source.core"   = input.source
    "declaration"   = input.declaration
    "residual.core" = stage.substitute.residual
    "equiv.witness" = stage.derive.witness
    "names"         = input.names
  }
}
