// The parts of a Unity prefab that tests share.
#ifndef IMPORT_PREFABS_H
#define IMPORT_PREFABS_H

#include "rig.h"

#define HEADER "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
// A GameObject with the ids N1 to N4, up to the settings of its ParticleSystem.
#define SYSTEM(n, name, transform, renderer)                                                   \
    "--- !u!1 &" n "1\nGameObject:\n  m_Name: " name "\n  m_Component:\n"                      \
    "  - component: {fileID: " n "2}\n  - component: {fileID: " n "4}\n"                       \
    "--- !u!4 &" n "2\nTransform:\n  m_GameObject: {fileID: " n "1}\n" transform "\n"          \
    "--- !u!199 &" n "3\nParticleSystemRenderer:\n  m_GameObject: {fileID: " n "1}\n" renderer \
    "\n"                                                                                       \
    "--- !u!198 &" n "4\nParticleSystem:\n  m_GameObject: {fileID: " n                         \
    "1}\n  serializedVersion: 6\n"
#define UPRIGHT "  m_LocalRotation: {x: -0.7071068, y: 0, z: 0, w: 0.7071068}\n"
#define STREAM \
    "  EmissionModule: {enabled: 1, rateOverTime: {minMaxState: 0, scalar: 20, minScalar: 99}}\n"

// Writes a.prefab, with one system "A" that emits 20 a second. Each text is lines of settings.
static inline void write_system(const char *renderer, const char *system)
{
    write_format("a.prefab", "%s" SYSTEM("1", "A", "", "%s") STREAM "%s", HEADER, renderer, system);
}

// For a renderer: the material that Unity gives to a new system.
#define DEFAULT_MATERIAL \
    "  m_Materials: [{fileID: 10301, guid: 0000000000000000f000000000000000}]\n"

#endif
