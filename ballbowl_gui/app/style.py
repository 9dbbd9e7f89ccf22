"""The look of the controls, from the figure's theme and one zoom."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from ballbowl_gui.drawing.text import font
from ballbowl_gui.drawing.theme import LIGHT, Theme, mixed
from ballbowl_gui.resources import RESOURCES

_SHAPES = {
    "play": '<path d="M8 5l11 7-11 7z" fill="INK"/>',
    "pause": '<path d="M8.5 6v12M15.5 6v12" stroke-width="3.4"/>',
    "restart": '<path d="M5.5 13a6.8 6.8 0 1 0 2-6L5 9.5M5 4.5v5h5"/>',
    "back": '<path d="M17 7l-7 5 7 5z" fill="INK"/><path d="M6.5 6.5v11"/>',
    "forward": '<path d="M7 7l7 5-7 5z" fill="INK"/><path d="M17.5 6.5v11"/>',
    "previous": '<path d="M14.5 6l-6 6 6 6"/>',
    "next": '<path d="M9.5 6l6 6-6 6"/>',
    "shown": '<path d="M3 12q9-12 18 0-9 12-18 0z"/><circle cx="12" cy="12" r="1.6" fill="INK"/>',
    "hidden": '<path d="M3 12q9-12 18 0-9 12-18 0zM5 20L19 4"/>',
    "remove": '<path d="M7 7l10 10M17 7L7 17"/>',
}


class Style:
    """What is in force now, for the controls that paint themselves."""

    theme: Theme = LIGHT
    zoom = 0.0


@cache
def icon(name: str, colour: str) -> QIcon:
    attributes = 'fill="none" stroke="INK" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><g {attributes}>{_SHAPES[name]}</g></svg>'
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.replace("INK", colour).encode())).render(painter)
    return QIcon(pixmap)


def px(length: float) -> int:
    return round(length * (Style.zoom or 1))


def control_font(size: float = 13, bold: bool = False) -> QFont:
    return font(px(size), bold)


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.paper), QColor(theme.panel)), QPalette.ColorRole
    colours = {
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.paper: (role.Base, role.Button, role.ToolTipBase),
        theme.panel: (role.Window, role.AlternateBase),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.quiet: (role.PlaceholderText,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    palette.setColor(role.HighlightedText, QColor("white"))
    for each in colours[theme.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(mixed(theme.quiet, theme.paper, 0.4)))
    return palette


def _sheet(t: Theme) -> str:
    chevron, tick = ((RESOURCES / "icons" / f"{name}.svg").as_posix() for name in ("chevron", "tick"))
    edge, corner = f"1px solid {t.rule}", f"border-radius: {px(6)}px"
    return f"""
    QWidget {{ font-size: {px(13)}px; }}
    QPushButton, QComboBox {{ background: {t.paper}; border: {edge}; {corner}; padding: {px(5)}px {px(10)}px; }}
    QPushButton {{ qproperty-iconSize: {px(18)}px {px(18)}px; outline: none; }}
    QPushButton:hover, QComboBox:hover {{ border-color: {t.quiet}; }}
    QPushButton:focus, QComboBox:focus, QLineEdit:focus {{ border: 1px solid {t.accent}; }}
    QPushButton:checked, QPushButton#primary {{ background: {t.accent}; border-color: {t.accent}; color: white; }}
    QPushButton#primary:disabled {{ background: {t.rule}; border-color: {t.rule}; }}
    QPushButton#link {{ background: none; border: 1px solid transparent; color: {t.ball_inks[0]}; padding: 0 {px(3)}px; }}
    QPushButton#link:hover, QPushButton#link:focus {{ border-color: {t.rule}; }}
    QPushButton#chip {{ padding: {px(1)}px {px(7)}px; }}
    QPushButton#menu {{ padding: {px(5)}px {px(14)}px {px(5)}px {px(9)}px; }}
    QComboBox {{ padding-right: {px(24)}px; }}
    QPushButton::menu-indicator, QComboBox::down-arrow {{ image: url("{chevron}"); width: {px(12)}px; height: {px(12)}px; }}
    QPushButton::menu-indicator {{ subcontrol-position: right center; right: {px(7)}px; }}
    QPushButton#link::menu-indicator {{ image: none; width: 0; }}
    QComboBox::drop-down {{ border: none; width: {px(24)}px; }}
    QComboBox#chip {{ padding-top: {px(2)}px; padding-bottom: {px(2)}px; }}
    QLineEdit, QPlainTextEdit {{ background: {t.paper}; border: {edge}; border-radius: {px(4)}px; padding: {px(1)}px {px(3)}px; }}
    QLineEdit#formula {{ padding: {px(5)}px; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QCheckBox::indicator {{ width: {px(13)}px; height: {px(13)}px; border-radius: {px(3)}px; }}
    QCheckBox::indicator {{ background: {t.paper}; border: 1px solid {t.quiet}; }}
    QCheckBox::indicator:checked {{ background: {t.accent}; border-color: {t.accent}; image: url("{tick}"); }}
    QLabel#heading {{ color: {t.quiet}; font-size: {px(12)}px; font-weight: 600; }}
    QLabel#quiet {{ color: {t.quiet}; }}
    QLabel#warning {{ color: {t.warning}; }}
    QFrame#toolbar {{ border-bottom: {edge}; }}
    QFrame#transport {{ border-top: {edge}; }}
    QScrollArea#sidebar {{ border: none; border-right: {edge}; }}
    QFrame#ball, QFrame#chosen, QFrame#notice, QFrame#problem {{ background: {t.paper}; border: {edge}; {corner}; }}
    QFrame#chosen, QFrame#notice {{ border-color: {t.accent}; }}
    QFrame#problem {{ border-color: {t.warning}; }}
    QScrollBar:vertical {{ width: {px(8)}px; background: {t.panel}; }}
    QScrollBar::handle:vertical {{ background: {t.rule}; border-radius: {px(3)}px; min-height: 24px; }}
    QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
    QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
    """


def apply_style(theme: Theme, zoom: float) -> bool:
    """Says whether anything changed."""
    application = QApplication.instance()
    if (theme, zoom) == (Style.theme, Style.zoom) or not isinstance(application, QApplication):
        return False
    if not Style.zoom:
        application.setStyle("Fusion")  # the one style that follows a palette on every system
        application.setFont(font(13))
    Style.theme, Style.zoom = theme, zoom
    application.setPalette(_palette(theme))
    application.setStyleSheet(_sheet(theme))
    return True


def zoom_for(width: int, height: int) -> float:
    """In a few steps, as restyling is slow."""
    room = min(width / 1280, height / 720)
    return next(zoom for least, zoom in ((2.6, 2.6), (1.85, 1.75), (1.35, 1.35), (0, 1.0)) if room >= least)
