# R0, and then a proof of equivalence and a differential test.
pipeline "r0-proved" {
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

  stage "derive" {
    run = "equiv.derive"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.residualize.residual
    }
  }

  stage "prove" {
    run = "equiv.check"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.residualize.residual
      witness     = stage.derive.witness
    }
  }

  stage "test" {
    run = "difftest.compare"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.residualize.residual
    }
  }

  publish = {
    "source.core"     = input.source
    "b0.request"      = input.b0_request
    "b0.certificate"  = stage.certify.certificate
    "r0.request"      = stage.admit.request
    "residual.core"   = stage.residualize.residual
    "r0d.evidence"    = stage.residualize.evidence
    "declaration"     = input.declaration
    "equiv.witness"   = stage.derive.witness
    "names"           = input.names
    "difftest.report" = stage.test.report
  }
}
