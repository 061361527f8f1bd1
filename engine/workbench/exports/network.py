"""The network of correspondents as GEXF, which is Gephi's own format."""

import re

from lxml import etree
from lxml.builder import ElementMaker

from engine.workbench.bench import Workbench
from engine.workbench.people.correspondents import correspondents_table
from engine.workbench.people.index import index_of

_NAMESPACE = "http://www.gexf.net/1.2draft"
_NOT_IN_XML = re.compile("[\0-\x1f\ufffe\uffff]")
_xml = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def as_gexf(bench: Workbench) -> bytes:
    """An edge goes from sender to recipient. Its weight is their messages, and it has the first and the last date."""
    names = index_of(bench).names
    table = correspondents_table(bench)
    nodes = [
        _xml.node(_values(kind=names[number].kind), id=str(number), label=_NOT_IN_XML.sub(" ", names[number].name))
        for number in sorted({*table["sender_number"], *table["recipient_number"]})
    ]
    edges = [
        _xml.edge(
            _values(first=row.first, last=row.last),
            id=str(row.Index),
            source=str(row.sender_number),
            target=str(row.recipient_number),
            weight=str(row.messages),
        )
        for row in table.itertuples()
    ]
    declared = _declared("node", "kind"), _declared("edge", "first", "last")
    graph = _xml.graph(*declared, _xml.nodes(*nodes), _xml.edges(*edges), defaultedgetype="directed")
    return etree.tostring(_xml.gexf(graph, version="1.2"), encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _declared(of: str, *names: str) -> etree._Element:
    return _xml.attributes({"class": of}, *(_xml.attribute(id=name, title=name, type="string") for name in names))


def _values(**values: str) -> etree._Element:
    return _xml.attvalues(*(_xml.attvalue({"for": name, "value": value}) for name, value in values.items()))
