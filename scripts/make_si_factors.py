"""Write Pint's conversion of each unit in kgbuild/values/units.toml to si_factors.json."""

import json

from kgbuild.resources import table
from kgbuild.values.units import FACTORS_FILE, ask_pint

units = table("values/units")["spellings"]
lines = [f"  {json.dumps(unit)}: {json.dumps(ask_pint(unit))}" for unit in units]
FACTORS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
