"""A small integer program, solved by HiGHS for one objective after another."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf

from rulewright.analysis.watch import PastLimit, Watch

MOST_SECONDS = 10.0
SLACK = 1e-3

Terms = Mapping[int, float]


@dataclass(frozen=True)
class Solution:
    values: list[int]
    is_optimal: bool


@dataclass
class Program:
    """Variables are whole numbers from 0 up, known by their place."""

    tops: list[int] = field(default_factory=list)
    rows: list[tuple[float, Terms, float]] = field(default_factory=list)

    def variable(self, top: int = 1) -> int:
        self.tops.append(top)
        return len(self.tops) - 1

    def require(
        self, terms: Iterable[tuple[int, float]], least: float = -inf, most: float = inf
    ) -> None:
        summed: dict[int, float] = {}
        for variable, factor in terms:
            summed[variable] = summed.get(variable, 0) + factor
        self.rows.append((least, summed, most))

    def minimise(self, objectives: Sequence[Terms], watch: Watch) -> Solution | None:
        """Each objective only breaks the ties of those before it. None if nothing is feasible."""
        if not self.tops:
            is_feasible = all(least <= 0 <= most for least, _, most in self.rows)
            return Solution([], True) if is_feasible else None
        # It loads numpy, which only a plan should wait for.
        import highspy

        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("mip_rel_gap", 0.0)
        solver.setOptionValue("time_limit", MOST_SECONDS)
        # This heuristic alone takes longer than the whole solution of a plan.
        solver.setOptionValue("mip_heuristic_run_feasibility_jump", False)
        solution = None
        rows = list(self.rows)
        for objective in [terms for terms in objectives if terms] or [{}]:
            watch.check()
            model = highspy.HighsLp()
            model.num_col_, model.num_row_ = len(self.tops), len(rows)
            model.col_cost_ = [objective.get(place, 0) for place in range(len(self.tops))]
            model.col_lower_, model.col_upper_ = [0.0] * len(self.tops), [*map(float, self.tops)]
            model.integrality_ = [highspy.HighsVarType.kInteger] * len(self.tops)
            model.row_lower_ = [least for least, _, _ in rows]
            model.row_upper_ = [most for _, _, most in rows]
            model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
            model.a_matrix_.start_ = _starts(rows)
            model.a_matrix_.index_ = [place for _, terms, _ in rows for place in terms]
            model.a_matrix_.value_ = [factor for _, terms, _ in rows for factor in terms.values()]
            solver.passModel(model)
            solver.run()
            status = solver.getModelStatus()
            if status == highspy.HighsModelStatus.kInfeasible and solution is None:
                return None
            if not solver.getSolution().value_valid:
                if solution:
                    return Solution(solution.values, False)
                raise PastLimit(f"No plan was found within the limit of {MOST_SECONDS:g} seconds.")
            values = [round(value) for value in solver.getSolution().col_value]
            solution = Solution(values, status == highspy.HighsModelStatus.kOptimal)
            if not solution.is_optimal:
                break
            least = sum(factor * values[place] for place, factor in objective.items())
            rows.append((-inf, objective, least + SLACK))
        return solution


def _starts(rows: Iterable[tuple[float, Terms, float]]) -> list[int]:
    starts = [0]
    for _, terms, _ in rows:
        starts.append(starts[-1] + len(terms))
    return starts
