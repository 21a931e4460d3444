specialization "allowed" {
  source = "."
  entry  = "allowed"
  go {
    file = "tags_gen.go"
    func = "Allowed"
  }
}

specialization "library" {
  source = "."
  entry  = "library"
  go {
    file = "tags_gen.go"
    func = "Library"
  }
}

specialization "marked" {
  source = "."
  entry  = "marked"
  static = { b = {} }
  go {
    file = "marked_gen.go"
    func = "Marked"
  }
}

specialization "methods" {
  source = "."
  entry  = "methods"
  go {
    file = "methods_gen.go"
    func = "Methods"
  }
}

specialization "system" {
  source = "."
  entry  = "system"
  go {
    file = "system_gen.go"
    func = "System"
  }
}

specialization "portable" {
  source = "."
  entry  = "portable"
  static = { prefix = "a" }
  go {
    file = "portable_gen.go"
    func = "Portable"
  }
}

specialization "bucket" {
  source = "."
  entry  = "bucket"
  static = { n = 1000 }
  go {
    file = "bucket_gen.go"
    func = "Bucket"
  }
}

specialization "find" {
  source = "."
  entry  = "find"
  static = { table = gocall("index", "apple pear plum") }
  go {
    file = "find_gen.go"
    func = "Find"
  }
}

specialization "describe" {
  source = "."
  entry  = "describe"
  static = { c = { Limit = 3, Greeting = "hello", Password = "hunter2", Names = { a = "hunter2" } } }
  go {
    file = "describe_gen.go"
    func = "Describe"
  }
}

specialization "localize" {
  source = "."
  entry  = "localize"
  static = { names = { en = "one", dev = "two", prod = "three" } }
  go {
    file = "localize_gen.go"
    func = "Localize"
  }
}

specialization "scaled" {
  source = "."
  entry  = "scaled"
  static = { by = gocall("factor") }
  go {
    file = "scaled_gen.go"
    func = "Scaled"
  }
}

specialization "exp" {
  source = "."
  entry  = "exp"
  static = { k = 0.3 }
  go {
    file = "exp_gen.go"
    func = "Exp"
  }
}

specialization "tenant" {
  for_each = { a = 5, b = 7 }
  source = "."
  entry  = "tenantSum"
  static = { a = { Rate = each.value, Token = "hunter2" } }
  go {
    file = "tenant_gen.go"
    func = "Tenant"
  }
}

specialization "walk" {
  source = "."
  entry  = "walk"
  static = { g = gocall("loadGraph", "secret.txt") }
  go {
    file = "walk_gen.go"
    func = "Walk"
    test = true
  }
}

specialization "mask" {
  source = "."
  entry  = "mask"
  static = { key = gocall("loadKey", "key.txt") }
  go {
    file = "mask_gen.go"
    func = "Mask"
  }
}

specialization "square" {
  source = "."
  entry  = "square"
  static = { table = gocall("squares") }
  go {
    file = "square_gen.go"
    func = "Square"
  }
}

specialization "edge" {
  source = "."
  entry  = "edge"
  static = { table = gocall("edges") }
  go {
    file = "edge_gen.go"
    func = "Edge"
  }
}

specialization "expires" {
  source = "."
  entry  = "expires"
  static = { l = { Seats = 3, Until = "2030-01-02T00:00:00Z", Serial = "hunter2" } }
  go {
    file = "expires_gen.go"
    func = "Expires"
  }
}

specialization "size" {
  source = "."
  entry  = "size"
  go {
    file = "size_gen.go"
    func = "Size"
  }
}

specialization "limit" {
  source = "."
  entry  = "limit"
  go {
    file = "limit_gen.go"
    func = "Limit"
  }
}

specialization "greet" {
  source = "."
  entry  = "greet"
  static = { texts = { hello = "hi", password = "hunter2" } }
  go {
    file = "greet_gen.go"
    func = "Greet"
  }
}

specialization "alone" {
  source = "."
  entry  = "bucket"
  static = { n = 1000 }
  go {
    file = "alone/bucket_gen.go"
    func = "Bucket"
  }
}

specialization "lower" {
  source = "."
  entry  = "lower"
  static = { word = "É" }
  go {
    file = "alone/lower_gen.go"
    func = "Lower"
  }
}

specialization "double" {
  source = "double.nx"
  pipeline = "r1"
  go {
    file = "double_gen.go"
    func = "Double"
  }
}

specialization "apply" {
  source = "."
  entry  = "apply"
  static = { f = gocall("loadClosure", "key.txt") }
  go {
    file = "apply_gen.go"
    func = "Apply"
  }
}

specialization "handOut" {
  source = "."
  entry  = "handOut"
  static = { f = gocall("loadClosure", "key.txt") }
  go {
    file = "handout_gen.go"
    func = "HandOut"
  }
}

specialization "ask" {
  source = "."
  entry  = "ask"
  static = { c = gocall("parseClient", "password=hunter2") }
  go {
    file = "ask_gen.go"
    func = "Ask"
  }
}

specialization "shift" {
  source = "."
  entry  = "shift"
  static = { n = 1 }
  go {
    file = "alone/shift_gen.go"
    func = "Shift"
  }
}

specialization "lowered" {
  source = "."
  entry  = "lower"
  static = { word = "AbÉ" }
  go {
    file = "lowered_gen.go"
    func = "Lowered"
  }
}

variable "token" {
  default   = "hunter2"
  sensitive = true
}

specialization "longer" {
  source = "."
  entry  = "longer"
  static = { token = var.token }
  go {
    file = "longer_gen.go"
    func = "Longer"
    test = true
  }
}

specialization "spell" {
  source = "."
  entry  = "spell"
  static = { names = gocall("names") }
  go {
    file = "spell_gen.go"
    func = "Spell"
  }
}

specialization "inspect" {
  source = "."
  entry  = "inspect"
  static = { v = {
    Mode = "live", Dead = "hunter2", Set = "hunter2", Counted = "hunter2", Owner = { Name = "ann", Hash = "hunter2" },
    Other = { Name = "hunter2", Hash = "shown" }, List = ["first", "hunter2"], Tail = ["a", "b", "c"],
    Members = { bob = "hunter2" }, Labels = { bob = "builder" },
    Shared = { Name = "cy", Hash = "hunter2" }, Same = { Name = "hunter2", Hash = "dd" },
  } }
  go {
    file = "inspect_gen.go"
    func = "Inspect"
  }
}

specialization "aliased" {
  source = "."
  entry  = "readAliased"
  static = { a = gocall("newAliased", "ab hunter2") }
  go {
    file = "aliased_gen.go"
    func = "Aliased"
  }
}

specialization "pin" {
  source = "."
  entry  = "plusPrefix"
  static = { a = gocall("withPin", 4111111111) }
  go {
    file = "pin_gen.go"
    func = "Pin"
  }
}

specialization "checksum" {
  source = "."
  entry  = "scaled"
  static = { by = gocall("checksum", "abcdefghijklmnop") }
  go {
    file = "checksum_gen.go"
    func = "Checksum"
  }
}

specialization "fibonacci" {
  source = "."
  entry  = "scaled"
  static = { by = gocall("fibonacci", 60) }
  go {
    file = "fibonacci_gen.go"
    func = "Fibonacci"
  }
}

specialization "factor" {
  source = "."
  entry  = "scaled"
  static = { by = gocall("parseFactor", "12 hunter2") }
  go {
    file = "factor_gen.go"
    func = "Factor"
  }
}

specialization "fits" {
  source = "."
  entry  = "doesFit"
  go {
    file = "fits_gen.go"
    func = "Fits"
  }
}

specialization "keyedhex" {
  source = "."
  entry  = "next"
  static = { k = gocall("parseKeyed", "hex", "68756e74657232") }
  go {
    file = "keyedhex_gen.go"
    func = "KeyedHex"
    test = true
  }
}

specialization "keyedurl" {
  source = "."
  entry  = "next"
  static = { k = gocall("parseKeyed", "url", "hunter2%21") }
  go {
    file = "keyedurl_gen.go"
    func = "KeyedURL"
    test = true
  }
}

specialization "keyedpin" {
  source = "."
  entry  = "next"
  static = { k = gocall("parseKeyed", "pin", "4111111111") }
  go {
    file = "keyedpin_gen.go"
    func = "KeyedPin"
    test = true
  }
}
