variable "model" {
  description = "LightGBM's model.txt, relative to the working folder"
  type        = string
  default     = null
}

variable "class" {
  type    = number
  default = 0
}

specialization "model" {
  source   = "lightgbm.nx"
  pipeline = "r1"
  static   = { model = stage.import.value }

  # The largest there are. Each split of the model takes about a dozen nodes.
  budget {
    max_residual_nodes       = 10000000
    max_specialization_steps = 100000000
    max_variants             = 1000000
    max_proof_steps          = 1000000000
  }

  stage "import" {
    run = "lightgbm.import"
    inputs = {
      model   = rawfile(var.model == null ? "model.txt" : abspath(var.model))
      options = jsonencode({ class = var.class })
    }
  }
}
