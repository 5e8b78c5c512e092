"""The clusters in a table of vectors, or in a picture's colours."""

from unchart import tables
from unchart.cluster import Settings
from unchart.intake import open_document
from unchart.schema.cluster import ClusterResult
from unchart.schema.options import ClustersOptions, parse
from unchart_workers.bodies import ClustersBody, parse_body
from unchart_workers.handling import Outcome, Task


def handle(task: Task) -> Outcome:
    options = parse(ClustersOptions, task.job.spec.options)
    match task.job.spec.form:
        case "image":
            table = tables.of_colours(open_document(task.data).page(1).rgb)
        case "json":
            table = tables.of_rows(parse_body(ClustersBody, task.data).vectors)
        case "file":
            table = tables.read(task.data, options.decimal, options.header)
    return Outcome(ClusterResult.model_validate(tables.analyse(table, Settings(**options.cluster.model_dump()))))
