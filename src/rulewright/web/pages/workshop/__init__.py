"""The workshop: the planner, the audit, comparisons and the simulator."""

from rulewright.web.pages.workshop import answers, compare, designing, plan, simulate
from rulewright.web.routing import Routes

FEATURES: list[Routes] = [
    designing.routes,
    plan.routes,
    compare.routes,
    simulate.routes,
    answers.routes,
]
