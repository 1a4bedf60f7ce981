"""MobileNetV2 in PyTorch at its quickest on a CPU: batch norm folded in, channels last."""
import numpy as np
import torch
from PIL import Image, ImageOps
from safetensors.torch import load_file
from torch import nn

STRIDES = [2, 1, 2, 1, 1, 2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1]


class MobileNet(nn.Module):
    def __init__(self, folder):
        super().__init__()
        stored = load_file(f"{folder}/model.safetensors")

        def conv(name, stride=1, active=True):
            get = lambda part: stored[f"mobilenet_v2.{name}.{part}"]
            gain = get("normalization.weight") / (get("normalization.running_var") + 1e-3).sqrt()
            weight = get("convolution.weight") * gain[:, None, None, None]
            out, inputs, size, _ = weight.shape
            layer = nn.Conv2d(out if inputs == 1 else inputs, out, size, stride, size // 2 * (stride == 1), groups=out if inputs == 1 else 1)
            layer.weight.data = weight
            layer.bias.data = get("normalization.bias") - get("normalization.running_mean") * gain
            return [*([nn.ZeroPad2d((0, 1, 0, 1))] * (stride == 2)), layer, *([nn.ReLU6(inplace=True)] * active)]

        def block(name, first, strides):
            return nn.Sequential(*conv(f"{name}.{first}", strides[0]), *conv(f"{name}.conv_3x3", strides[1]), *conv(f"{name}.reduce_1x1", active=False))

        self.blocks = nn.ModuleList([block("conv_stem", "first_conv", (2, 1)), *(block(f"layer.{i}", "expand_1x1", (1, s)) for i, s in enumerate(STRIDES))])
        self.last = nn.Sequential(*conv("conv_1x1"))
        self.to(memory_format=torch.channels_last)

    def forward(self, x):
        for block in self.blocks:
            y = block(x)
            x = x + y if y.shape == x.shape else y
        return self.last(x).mean((2, 3))


def pixels(paths, draft=True):
    """`draft` lets the JPEG decoder skip detail that the resize would drop."""
    def load(path):
        image = Image.open(path)
        if draft:
            image.draft("RGB", (224, 224))
        return np.asarray(ImageOps.exif_transpose(image).convert("RGB").resize((224, 224), Image.BICUBIC))

    return torch.from_numpy(np.stack([load(path) for path in paths])).permute(0, 3, 1, 2) / 127.5 - 1
