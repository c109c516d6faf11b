"""A problem and the runs on it, as the scene and the motion that the stage plays."""
