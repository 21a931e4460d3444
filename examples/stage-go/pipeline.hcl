plugin "tidy" {
  path = "./nauxflow-tidy"
}

specialization "gold" {
  source      = "../pricing/price.nx"
  static_file = "../pricing/tenants/gold.json"
  pipeline    = "tidy"
}

# R0's stages, then ours, then a proof.
pipeline "tidy" {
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

  stage "tidy" {
    run    = "tidy.propagate"
    inputs = { program = stage.residualize.residual }
  }

  stage "derive" {
    run = "equiv.derive"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.tidy.program
    }
  }

  stage "prove" {
    run = "equiv.check"
    inputs = {
      source      = input.source
      declaration = input.declaration
      residual    = stage.tidy.program
      witness     = stage.derive.witness
    }
  }

  publish = {
    "source.core"   = input.source
    "declaration"   = input.declaration
    "residual.core" = stage.tidy.program
    "equiv.witness" = stage.derive.witness
    "names"         = input.names
  }
}
