import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from ballbowl_gui.model.scene import Lesson, Scene, opening_scene
from tests.app.driver import Driver


@pytest.fixture
def drive(qtbot):
    """Opens windows, and checks afterwards that closing them leaves no timer running."""
    drivers = []

    def make(content=None, **options):
        content = content or opening_scene()
        drivers.append(Driver(Lesson((content,)) if isinstance(content, Scene) else content, **options))
        return drivers[-1]

    yield make
    for driver in drivers:
        driver.close()
        owners = (driver.player, driver.window.filing.recovery)
        assert not any(timer.isActive() for owner in owners for timer in owner.findChildren(QTimer))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
