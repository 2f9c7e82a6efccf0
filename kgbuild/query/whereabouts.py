"""What the graph knows of a place, whether or not a page describes it."""

from kgbuild.graph.database import Database


def place_spelled(db: Database, name: str) -> str | None:
    """The place for which this is another name, as "Chicago, Illinois" is for Chicago."""
    places = db.column(
        t"SELECT DISTINCT place FROM spellings WHERE name = {name} AND place <> name"
    )
    return str(places[0]) if len(places) == 1 else None


def larger_places(db: Database, title: str) -> list[str]:
    """Those that hold it, the nearest first."""
    larger = db.column(t"SELECT larger FROM containment WHERE place = {title}")
    depths = {
        place: db.one(t"SELECT count(*) FROM containment WHERE place = {place}") for place in larger
    }
    return sorted(depths, key=lambda place: (-depths[place], place))
