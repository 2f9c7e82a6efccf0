"""The survey that KOG starts from, counted from the `pages` and `claims` tables."""

from kgbuild.graph.database import Database
from kgbuild.kog.survey import SAMPLED_INSTANCES, Instance, KeyUse, Survey, TemplateUse

_SAMPLED_VALUES = 80


def make_survey(db: Database, english: bool) -> Survey:
    db.run(f"""
        CREATE TABLE boxes AS
        SELECT *, row_number() OVER (PARTITION BY template ORDER BY md5(entity)) - 1 AS rank
        FROM (SELECT title AS page, unnest(entities) AS entity, unnest(templates) AS template
              FROM pages);
        CREATE TABLE sampled AS FROM boxes WHERE rank < {SAMPLED_INSTANCES}
    """)
    counts = db.rows("SELECT template, count(*) FROM boxes GROUP BY ALL ORDER BY ALL")
    templates = {name: TemplateUse(name, subjects) for name, subjects in counts}
    for template, *instance in db.rows("""
        SELECT template, synsets, lemmas, sentence, categories
        FROM sampled JOIN pages ON entity = title ORDER BY template, rank
    """):
        templates[template].instances.append(Instance(*instance))
    for template, other, shared in db.rows("""
        SELECT a.template, b.template, count(*) FROM boxes a JOIN boxes b USING (entity)
        WHERE a.template <> b.template GROUP BY ALL ORDER BY ALL
    """):
        templates[template].companions[other] = shared
    for template, name, keys, subjects, titles, kinds, tallies, filled, *sampled in db.rows(_KEYS):
        types = dict(zip(kinds, tallies, strict=True))
        use = KeyUse(name, keys, subjects, sum(tallies), types, filled or 0, titles)
        use.common_values, use.cues, use.synsets = (each or [] for each in sampled)
        templates[template].keys.append(use)
    synsets = "SELECT unnest(synsets) AS synset FROM pages"
    counted = db.rows(f"SELECT synset, count(*) FROM ({synsets}) GROUP BY ALL ORDER BY ALL")
    return Survey(list(templates.values()), dict(counted), english=english)


_KEYS = f"""
    WITH uses AS (
        SELECT template, name, count(DISTINCT entity) AS subjects,
            count(*) FILTER (kind = 'text' AND length(value) > 3 AND (contains(page, value) OR contains(value, page))) AS titles
        FROM claims GROUP BY ALL
    ), keys AS (
        SELECT template, name, list_transform(list_sort(list((-n, key))), lambda x: x[2]) AS keys
        FROM (SELECT template, name, key, count(*) AS n FROM claims GROUP BY ALL) GROUP BY ALL
    ), types AS (
        SELECT template, name, list(type) AS kinds, list(n) AS tallies FROM (
            SELECT template, name, count(*) AS n,
                CASE WHEN is_place THEN 'place' WHEN kind = 'quantity' THEN 'quantity ' || unit
                     ELSE kind END AS type
            FROM claims GROUP BY ALL
        ) GROUP BY ALL
    ), samples AS (
        SELECT template, name, bit_or(1::UBIGINT << rank::UBIGINT) AS filled,
            list_sort(list(value[:60]))[:{_SAMPLED_VALUES}] AS common_values,
            list(cue) FILTER (cue IS NOT NULL) AS cues,
            flatten(list(target.synsets) FILTER (target.synsets IS NOT NULL)) AS synsets
        FROM claims JOIN sampled USING (template, entity)
        LEFT JOIN pages target ON target.title = if(kind = 'entity', value, NULL)
        GROUP BY ALL
    )
    SELECT template, name, keys, subjects, titles, kinds, tallies, filled, common_values, cues, synsets
    FROM uses JOIN keys USING (template, name) JOIN types USING (template, name)
    LEFT JOIN samples USING (template, name) ORDER BY template, name
"""
