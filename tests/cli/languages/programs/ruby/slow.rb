start = Time.now
nil while Time.now - start < 20
