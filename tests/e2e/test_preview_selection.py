"""Several things selected at once."""
import numpy as np
from selenium.webdriver import ActionChains, Keys

from .studio import BOXES, MIDDLE

RED_AT, GREEN_AT, SKY_AT = MIDDLE, (0.72, 0.5), (0.1, 0.1)


def chosen(studio):
    return studio.app("return app.picker.extent !== undefined && app.editor.chosen")


def click(studio, point, *expected, shift=False):
    studio.drag(point, shift=shift)
    studio.page.until(lambda: chosen(studio) == list(expected), f"a selection of {expected}")


def click_line(page, pointer, key):
    line = page.find(f'[data-item="{pointer}"]')
    ActionChains(page.driver).key_down(key).click(line).key_up(key).perform()


def test_two_things_picked_in_the_picture_move_turn_and_scale_as_a_group_does(studio, daemon):
    click(studio, GREEN_AT, "/objects/1")
    click(studio, RED_AT, "/objects/1", "/objects/0", shift=True)
    click(studio, RED_AT, "/objects/1", shift=True)
    click(studio, SKY_AT, "/objects/1", shift=True)
    click(studio, RED_AT, "/objects/1", "/objects/0", shift=True)
    assert studio.page.find("#gizmo .box").get_attribute("d").count("M") == 2 * 12

    for handle, to in ((".turn", 2.2), (".grow", -2.2)):
        studio.drag(MIDDLE, (to, 0.5), within=f"#gizmo {handle}", shift=True)
        studio.rest()
    red, green = BOXES["objects"]
    group = {"position": [1.5, 0, 0], "rotation": [0, 45, 0], "scale": 0.5, "children": [
        {**red, "position": [-1.5, 0, 0]}, {**green, "position": [1.5, 0, 0]}]}
    differs = (studio.pixels() != daemon.render({**BOXES, "objects": [group]})).any(axis=2)
    assert differs.sum() < 10
    studio.press("zz", holding=Keys.CONTROL)
    assert studio.scene == BOXES

    studio.rest()
    studio.drag(GREEN_AT, (0.6, 0.6))
    studio.until(lambda scene: scene != BOXES)
    first, second = (item["position"] for item in studio.scene["objects"])
    assert first[0] < -0.5 and np.allclose(np.subtract(second, first), [3, 0, 0], atol=0.002)
    studio.press("z", holding=Keys.CONTROL)
    assert studio.scene == BOXES


def test_lines_of_the_outliner_are_duplicated_and_removed_in_one_step(studio, page):
    def names():
        return [item["name"] for item in studio.scene.get("objects", [])]

    letters = list("abcdefghijkl")
    scene = {**BOXES, "objects": [{"name": name} for name in letters], "lights": [{}]}
    studio.switch(scene)
    studio.select("/objects/8")
    click_line(page, "/objects/9", Keys.SHIFT)
    studio.press(Keys.DOWN, holding=Keys.SHIFT)
    for pointer in ("/objects/2", "/lights/0", "/objects/8", "/sun"):
        click_line(page, pointer, Keys.CONTROL)
    assert len(page.all("#outline [aria-selected]")) == 4 and "4 selected" in page.text("#several")
    studio.press(Keys.DELETE)
    assert names() == list("abdefghil") and "lights" not in studio.scene
    studio.press("z", holding=Keys.CONTROL)
    assert studio.scene == scene

    studio.select("/objects/1")
    click_line(page, "/objects/0", Keys.SHIFT)
    studio.press("d", holding=Keys.CONTROL)
    assert names() == [*letters, "a 2", "b 2"]
    page.until(lambda: chosen(studio) == ["/objects/12", "/objects/13"])
    studio.press("z", holding=Keys.CONTROL)
    assert studio.scene == scene and not page.find("#several").is_displayed()


def test_a_group_and_its_part_are_never_both_selected(studio, page):
    studio.switch({**BOXES, "objects": [{"children": BOXES["objects"]}, {"position": [0, 3, 0]}]})
    studio.select("/objects/0")
    click_line(page, "/objects/1", Keys.SHIFT)
    page.until(lambda: chosen(studio) == ["/objects/0", "/objects/1"])
    click_line(page, "/objects/0/children/1", Keys.CONTROL)
    page.until(lambda: chosen(studio) == ["/objects/1", "/objects/0/children/1"])
