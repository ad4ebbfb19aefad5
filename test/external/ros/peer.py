"""The rospy end of the tests: `replay CSV...` or `relay FROM TO`."""
import csv
import json
import sys
import time

import rospy
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Empty, String

RATE_HZ = 500


def replay(*paths):
    """Plays each recording in real time, with a reset before the next, and prints what the monitor said and when."""
    heard = []
    place = {"run": 0, "time": 0}
    subscribers = [
        rospy.Subscriber(f"/dockhand/{name}", kind, lambda message, name=name: heard.append(
            {**place, "topic": name, "data": getattr(message, "data", None)}))
        for name, kind in [("subtask", String), ("alarm", Bool), ("reason", String), ("heartbeat", Empty)]
    ]
    wrench = rospy.Publisher("/wrist", WrenchStamped, queue_size=2000)
    reset = rospy.Publisher("/dockhand/reset", Empty, queue_size=1)
    print("ready", flush=True)
    while not all(each.get_num_connections() for each in [wrench, reset, *subscribers]):
        time.sleep(0.01)

    hertz = []
    for run, path in enumerate(paths):
        with open(path) as file:
            rows = [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]
        if run > 0:
            reset.publish()
            time.sleep(0.3)
        origin, start = rospy.Time.now(), time.monotonic()
        for i, (seconds, *values) in enumerate(rows):
            time.sleep(max(0, start + i / RATE_HZ - time.monotonic()))
            message = WrenchStamped()
            message.header.stamp = origin + rospy.Duration(0, round(1e9 * seconds))
            force, torque = message.wrench.force, message.wrench.torque
            force.x, force.y, force.z, torque.x, torque.y, torque.z = values
            place.update(run=run, time=seconds)
            wrench.publish(message)
        hertz.append(len(rows) / (time.monotonic() - start))
        time.sleep(0.3)
    print(json.dumps({"hertz": hertz, "heard": heard}), flush=True)


def relay(source, target):
    publisher = rospy.Publisher(target, Image, queue_size=1)
    rospy.Subscriber(source, Image, publisher.publish, queue_size=1, buff_size=2**22)
    rospy.spin()


rospy.init_node("peer", anonymous=True, disable_rosout=True)
{"replay": replay, "relay": relay}[sys.argv[1]](*sys.argv[2:])
