# NAUX's R0: fold what is static in the entry, and admit the result by replay.
pipeline "r0" {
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

  stage "residualize" {
    run = "r0c.residualize"
    inputs = {
      source      = input.source
      b0_request  = input.b0_request
      certificate = stage.certify.certificate
      r0_request  = stage.admit.request
      record      = stage.evaluate.record
    }
  }

  stage "validate" {
    run = "r0d.validate"
    inputs = {
      source      = input.source
      b0_request  = input.b0_request
      certificate = stage.certify.certificate
      r0_request  = stage.admit.request
      residual    = stage.residualize.residual
      evidence    = stage.residualize.evidence
    }
  }

  publish = {
    "source.core"    = input.source
    "b0.request"     = input.b0_request
    "b0.certificate" = stage.certify.certificate
    "r0.request"     = stage.admit.request
    "residual.core"  = stage.residualize.residual
    "r0d.evidence"   = stage.residualize.evidence
    "names"          = input.names
  }
}
