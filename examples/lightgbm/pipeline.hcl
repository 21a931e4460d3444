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

  stage "import" {
    run = "lightgbm.import"
    inputs = {
      model   = rawfile(var.model == null ? "model.txt" : abspath(var.model))
      options = jsonencode({ class = var.class })
    }
  }
}
