"""The few lines that put an exported model to work."""

from models.plan import Plan


def usage_code(plan: Plan) -> str:
    height, width, channels = plan.layers[0].shape
    return f"""\
import keras

CLASSES = {list(plan.split.classes)!r}
model = keras.models.load_model("model.keras")
picture = keras.utils.load_img(
    "picture.png", color_mode="{"rgb" if channels == 3 else "grayscale"}", target_size=({height}, {width}),
    interpolation="bicubic", keep_aspect_ratio=True,
)
pixels = keras.utils.img_to_array(picture){"" if plan.experiment.raw_pixels else " / 255"}
probabilities = model.predict(pixels[None])[0]
print(CLASSES[probabilities.argmax()], probabilities.max())
"""
