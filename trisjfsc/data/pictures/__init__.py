"""Tagged pictures: finding them, matching them to a table, decoding them, and maps of a score on them.

`load` takes any of these:

- A table and the pictures that it names, together in a zip file or a folder, or apart. A corrected table that is given
  with the zip file takes the place of the one inside.
- The path of a table, with the pictures in its folder or up to three levels below. Not in the app.
- A zip file or a folder with one folder a tag. A picture has the tags of all folders that hold it, under any name;
  outside them its tags are unknown. Folders such as `train` and `test` above them are passed over. Corrections come as
  a CSV file.
- An export as "CVAT for images 1.1", with its pictures. Only tags are read, and no boxes or other shapes.

The column is found by its cells; `roles={"file": "picture"}` names it. Names match with or without their folder and
ending, in any letter case, and without leading zeros. A name is looked up only among the files that were given, so
`../a.jpg`, or a link that leads out of the folder, reaches nothing. Hidden files and `__MACOSX` are ignored.

JPEG, PNG and WebP are read, also in grey, with transparency (on white), or turned by EXIF. A row whose picture is
missing, damaged, past a limit, or named like several files is set aside, with a warning. In rows to score, such a
picture counts as a missing value. Limits are checked before decoding.
"""
