OTHER_SETTINGS = {"target": "weight", "ignore": "mpg, acceleration", "group": "model year"}
