"""Ambiguous values settled by what their attribute holds across the corpus."""

from kgbuild.graph.database import Database
from kgbuild.graph.rows import columns
from kgbuild.values.regions import regions
from kgbuild.wikitext.keys import hint_for


def learn_expectations(db: Database) -> None:
    """From `raw_claims`, make `expectations`: the reading that each template's keys favour."""
    names = [name for (name,) in db.rows("SELECT DISTINCT name FROM raw_claims")]
    db.create("place_keys", columns("name"), ([n] for n in names if hint_for(n).expect == "place"))
    db.create("regions", columns("name"), ([name] for name in regions() if len(name) > 3))
    db.run("""
        CREATE TABLE known_places AS
        SELECT unnest([value] || coalesce(within, [])) AS name FROM raw_claims
        WHERE kind = 'entity' AND name IN (FROM place_keys)
        UNION FROM regions;

        CREATE TABLE expectations AS
        WITH votes AS (
            SELECT template, name, count(*) AS n,
                count(*) FILTER (kind = 'date') AS dates,
                count(*) FILTER (list_contains(rivals, 'date') AND length(value) = 4
                    OR kind = 'number' AND qualifiers LIKE '%"end"%' AND length(value) = 4
                        AND value BETWEEN '1000' AND '2100') AS year_like,
                count(*) FILTER (kind = 'number') AS numbers,
                count(*) FILTER (kind = 'text' AND regexp_matches(value, '^\\S*\\d\\S*$')
                    AND NOT regexp_matches(value, '^\\d+(st|nd|rd|th)$')) AS codes,
                count(*) FILTER (unit = 's') AS durations,
                count(*) FILTER (kind = 'entity') AS entities,
                count(*) FILTER (within IS NOT NULL OR kind IN ('entity', 'text')
                    AND value IN (FROM known_places)) AS places
            FROM raw_claims WHERE reading IS NULL GROUP BY ROLLUP (name, template)
        ), verdicts AS (
            SELECT template, name, n, CASE
                WHEN name IN (FROM place_keys) OR places >= 0.6 * n AND n >= 3 THEN 'place'
                WHEN dates > numbers - year_like AND dates >= 0.2 * numbers THEN 'date'
                WHEN year_like >= 0.9 * numbers AND year_like >= 3 THEN 'date'
                WHEN codes >= 2 * numbers AND codes >= 3 THEN 'identifier'
                WHEN durations >= 0.3 * n THEN 'duration'
            END AS expect FROM votes
        )
        -- A template that uses a key seldom follows the other templates that have it.
        SELECT own.template, own.name, if(own.n >= 3, own.expect, shared.expect) AS expect
        FROM verdicts own JOIN verdicts shared ON own.name = shared.name AND shared.template IS NULL
        WHERE own.template IS NOT NULL
    """)


def settle(db: Database) -> None:
    """Make `claims`: one reading of each field, with its links' redirects followed."""
    db.run("""
        CREATE TABLE claims AS
        SELECT c.* EXCLUDE (reading, rivals) REPLACE (
                coalesce(c.entity, c.page) AS entity, coalesce(r.target, c.value) AS value),
            coalesce(e.expect = 'place' AND c.kind IN ('entity', 'text'), false) AS is_place
        FROM raw_claims c
        LEFT JOIN expectations e USING (template, name)
        LEFT JOIN redirects r ON r.title = if(c.kind = 'entity', c.value, NULL)
        WHERE if(c.reading IS NULL, NOT coalesce(list_contains(c.rivals, e.expect), false),
                 c.reading = e.expect)
    """)
