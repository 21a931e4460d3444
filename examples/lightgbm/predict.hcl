variable "model" {
  description = "LightGBM's model.txt, relative to the working folder"
  type        = string
  default     = null
}

variable "file" {
  description = "The Go file to write, relative to the working folder. Its package is named for its folder"
  type        = string
  default     = "out/predict/predict.go"
}

variable "raw" {
  description = "Give raw scores, as predict(raw_score=True) does"
  type        = bool
  default     = false
}

locals {
  model = var.model == null ? "model.txt" : abspath(var.model)
}

specialization "predict" {
  source = "."
  entry  = "Evaluate"
  static = { f = gocall("Load", coalesce(var.model, "model.txt"), rawfile(local.model), var.raw) }

  go {
    file = abspath(var.file)
    func = "Predict"
  }
}
