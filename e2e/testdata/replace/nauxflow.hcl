specialization "score" {
  source  = "."
  entry   = "score"
  replace = true
}

specialization "add" {
  source  = "."
  entry   = "tally.Add"
  replace = true
}

specialization "depth" {
  source  = "."
  entry   = "depth"
  replace = true
}

specialization "late" {
  source  = "."
  entry   = "late"
  replace = true
}

specialization "label" {
  source  = "."
  entry   = "label"
  replace = true
}

specialization "rescue" {
  source  = "."
  entry   = "rescue"
  replace = true
}

specialization "separator" {
  source  = "."
  entry   = "separator"
  replace = true
}

# No build of the command has this package.
specialization "unused" {
  source  = "./unused"
  entry   = "Missing"
  replace = true
}
