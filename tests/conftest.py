from pathlib import Path

import pyreadr
import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cars():
    return pyreadr.read_r(ROOT / "datasets/car_prices.rds")[None]


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "oracles/lm.json").exists():
        pytest.skip("needs ../shared, which holds course files that may not be redistributed")
    return folder
