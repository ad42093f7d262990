"""Why the line is the best one, shown with squares for those who ask."""

from collections.abc import Iterator

from regdesk.analyses.common.least_squares import LeastSquaresPictures
from regdesk.analyses.two_variables.pair import Pair
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Role, Text
from regdesk.results.figure import Points


def squares_step(pair: Pair) -> Iterator[Block]:
    if not pair.options.squares:
        offer = SetOptions("Try a line of your own", {"squares": True})
        yield Text("why this line", "Why this line?", Role.ASIDE, actions=(offer,))
        return
    cloud = pair.cloud
    scatter = pair.plot(Points(cloud.x, cloud.y, pair.sample.rows))
    pictures = LeastSquaresPictures(scatter, cloud.line(cloud.x), cloud.frequencies)
    yield pictures.trial()
    yield pictures.sums()
