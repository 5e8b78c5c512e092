"""From tick labels to scales, and from plot areas to panels with their axes and legends."""
