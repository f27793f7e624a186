from rulewright.web.routing import Routes

FEATURES: list[Routes] = []
